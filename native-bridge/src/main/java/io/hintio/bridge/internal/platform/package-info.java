/** The native services that belong to no driver, chiefly the calls about names on mounted storage. */
@NullMarked
package io.hintio.bridge.internal.platform;

import org.jspecify.annotations.NullMarked;
