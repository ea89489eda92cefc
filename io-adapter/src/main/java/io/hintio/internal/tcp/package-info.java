/**
 * The transport of groups over TCP. Its sockets are the JDK's, watched by Vert.x's event loops, because a Vert.x
 * {@code NetSocket} would copy every byte that it receives to the heap.
 */
@NullMarked
package io.hintio.internal.tcp;

import org.jspecify.annotations.NullMarked;
