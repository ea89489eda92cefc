/** Makes the tarball's man page and shell completion from the command's own help. */
@NullMarked
package io.hintio.dist;

import org.jspecify.annotations.NullMarked;
