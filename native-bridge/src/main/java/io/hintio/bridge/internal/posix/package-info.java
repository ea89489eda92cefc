/** The driver that calls the C library on the blocking pool. */
@NullMarked
package io.hintio.bridge.internal.posix;

import org.jspecify.annotations.NullMarked;
