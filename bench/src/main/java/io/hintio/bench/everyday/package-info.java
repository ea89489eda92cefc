/** Writes and reads whole files through each of hintio's interfaces, and through the peer that a user would pick. */
@NullMarked
package io.hintio.bench.everyday;

import org.jspecify.annotations.NullMarked;
