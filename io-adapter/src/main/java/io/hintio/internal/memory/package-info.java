/** The memory that transfers read and fill: callers' buffers and hintio's pool. */
@NullMarked
package io.hintio.internal.memory;

import org.jspecify.annotations.NullMarked;
