/**
 * The committer under the bindings for Spark and MapReduce. An {@link io.hintio.hadoop.internal.commit.Attempt} stages a
 * task's files, and a {@link io.hintio.hadoop.internal.commit.Job} publishes those of the attempts that won.
 */
@NullMarked
package io.hintio.hadoop.internal.commit;

import org.jspecify.annotations.NullMarked;
