/** Linux's C library through JNA, on x86-64 and aarch64. */
@NullMarked
package io.hintio.bridge.internal.libc;

import org.jspecify.annotations.NullMarked;
