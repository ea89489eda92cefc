package io.hintio.core;

/**
 * A setting as it is in force, for display.
 *
 * @param variable the full name, such as {@code HINTIO_URING_QUEUE_DEPTH}
 * @param type {@code boolean}, {@code size}, {@code duration}, {@code integer}, {@code choice}, {@code allow-list} or
 *     {@code text}
 * @param accepted the values that the variable takes, in words
 * @param defaultValue the value when nothing is set
 * @param value the value in force, in a spelling that the variable accepts
 * @param origin {@code default}, the environment variable that gave the value, or {@code NAME in code}
 * @param help what the setting does
 */
public record SettingValue(
        String variable, String type, String accepted, String defaultValue, String value, String origin, String help) {}
