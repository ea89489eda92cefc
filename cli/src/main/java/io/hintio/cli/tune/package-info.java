/** Finds the hints that make a directory faster. */
@NullMarked
package io.hintio.cli.tune;

import org.jspecify.annotations.NullMarked;
