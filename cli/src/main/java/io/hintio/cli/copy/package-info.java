/** Copies files and trees through the public API. */
@NullMarked
package io.hintio.cli.copy;

import org.jspecify.annotations.NullMarked;
