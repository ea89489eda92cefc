/** Turns what foreign code throws past Reactor's operators into a signal. */
@NullMarked
package io.hintio.core.internal.signal;

import org.jspecify.annotations.NullMarked;
