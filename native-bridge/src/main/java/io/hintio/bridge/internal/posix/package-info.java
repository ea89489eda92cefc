/** The driver that makes the C library's blocking calls. */
@NullMarked
package io.hintio.bridge.internal.posix;

import org.jspecify.annotations.NullMarked;
