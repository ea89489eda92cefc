/** Native services that belong to no driver. */
@NullMarked
package io.hintio.internal.platform;

import org.jspecify.annotations.NullMarked;
