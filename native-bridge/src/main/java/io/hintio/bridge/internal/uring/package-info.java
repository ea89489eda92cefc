/** The driver that puts file operations on Netty's io_uring rings. */
@NullMarked
package io.hintio.bridge.internal.uring;

import org.jspecify.annotations.NullMarked;
