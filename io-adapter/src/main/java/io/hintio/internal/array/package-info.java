/** What the array formats share: where a part's elements lie in the file and in memory, and which of them are missing. */
@NullMarked
package io.hintio.internal.array;

import org.jspecify.annotations.NullMarked;
