/** What makes the plain layers reactive: the event loops, the order of a file's operations, cancels and streams. */
@NullMarked
package io.hintio.internal.reactive;

import org.jspecify.annotations.NullMarked;
