/** Read-ahead and write-behind over an open file. */
@NullMarked
package io.hintio.internal.stream;

import org.jspecify.annotations.NullMarked;
