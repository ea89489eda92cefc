package io.hintio.core.internal.devices;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Setting;
import io.hintio.core.Settings;
import io.hintio.core.internal.text.SmallFile;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.function.BiFunction;

/** Both map files. Reading them waits for storage, and every fault is a {@code CONFIGURATION} error. */
public record DeviceMaps(LocalMap local, PairMap pairs) {
    public static LocalMap readLocal(Settings settings) {
        if (settings.get(DeviceSettings.LOCAL_DEVICES).isEmpty()) {
            throw new HintIOException(
                    ErrorClass.CONFIGURATION,
                    DeviceSettings.LOCAL_DEVICES + " is not set; it must name a file of 'host:core device' records");
        }
        return read(settings, DeviceSettings.LOCAL_DEVICES, LocalMap::parse);
    }

    /** Pairs are optional. */
    public static PairMap readPairs(Settings settings) {
        return settings.get(DeviceSettings.REMOTE_DEVICES).isEmpty()
                ? PairMap.EMPTY
                : read(settings, DeviceSettings.REMOTE_DEVICES, PairMap::parse);
    }

    private static <T> T read(Settings settings, Setting<String> setting, BiFunction<Path, String, T> parser) {
        String name = settings.get(setting);
        try {
            Path file = Path.of(name);
            return parser.apply(file, new String(SmallFile.read(file), UTF_8));
        } catch (IOException | InvalidPathException e) {
            String reason = e instanceof IOException failure ? SmallFile.reason(failure) : e.getMessage();
            throw new HintIOException(
                    ErrorClass.CONFIGURATION, "cannot read " + setting + "=" + name + ": " + reason, null, e);
        }
    }
}
