package io.hintio.core;

import java.nio.ByteBuffer;

/**
 * One piece of a batch: a buffer's remaining bytes and their place in the file.
 *
 * @param offset the file offset of the first byte
 * @param buffer the memory, heap or direct
 */
public record Segment(long offset, ByteBuffer buffer) {}
