/** What the file system and the committer share. */
@NullMarked
package io.hintio.hadoop.internal;

import org.jspecify.annotations.NullMarked;
