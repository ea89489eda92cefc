/** N-dimensional arrays of numbers that are spread over ranks, in plain files and in NumPy's {@code .npy} format. */
@NullMarked
package io.hintio.array;

import org.jspecify.annotations.NullMarked;
