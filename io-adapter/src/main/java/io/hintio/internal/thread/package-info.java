/** The event loops and the blocking pool. */
@NullMarked
package io.hintio.internal.thread;

import org.jspecify.annotations.NullMarked;
