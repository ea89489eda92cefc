/** Device maps: which directory belongs to which host and core, and which directories are paired. */
@NullMarked
package io.hintio.core.internal.devices;

import org.jspecify.annotations.NullMarked;
