/** The budget of direct memory, and the kinds of memory that a transfer moves. */
@NullMarked
package io.hintio.internal.memory;

import org.jspecify.annotations.NullMarked;
