/** The {@code java.nio.file} provider for the scheme {@code hintio}, for libraries that take a {@code Path}. */
@NullMarked
package io.hintio.provider;

import org.jspecify.annotations.NullMarked;
