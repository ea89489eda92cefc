/** The {@code hintio} command. It uses only the library's public API. */
@NullMarked
package io.hintio.cli;

import org.jspecify.annotations.NullMarked;
