/** The start-up check of all settings. */
@NullMarked
package io.hintio.core.internal.settings;

import org.jspecify.annotations.NullMarked;
