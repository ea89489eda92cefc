package io.hintio.internal.runtime;

/** A driver's file that has a descriptor of the kernel's. */
public interface KernelFile {
    /** Valid until the file is closed. */
    int descriptorNumber();
}
