package io.hintio.netcdf;

import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;

import io.hintio.HintIO;
import io.hintio.array.ArrayPart;
import io.hintio.array.ElementType;
import io.hintio.array.Values;
import io.hintio.testing.FaultyDriver;
import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Mono;

/** A name for a netCDF file, and an instance whose calls to the storage can fail. */
abstract class NetCdfFixture {
    final FaultyDriver driver = FaultyDriver.over("nio");
    final HintIO io = driver.builder().build();

    @TempDir
    Path directory;

    Path path;

    @BeforeEach
    void name() {
        path = directory.resolve("data.nc");
    }

    @AfterEach
    void close() {
        driver.heal();
        io.close();
    }

    <T> T create(NetCdf.Schema schema, Function<NetCdf, Mono<T>> work) {
        return io.withFile(
                        path,
                        WRITE.and(REPLACE),
                        file -> NetCdf.create(file, schema).flatMap(work))
                .block();
    }

    <T> T open(Function<NetCdf, Mono<T>> work) {
        return io.withFile(path, READ, file -> NetCdf.open(file).flatMap(work)).block();
    }

    /** All of a variable. */
    <A> A read(String name, ElementType<A> type) {
        return open(data -> {
            ArrayPart all = ArrayPart.whole(data.variable(name).shape());
            A values = Values.empty(type, all);
            return data.read(data.variable(name).into(all, values)).thenReturn(values);
        });
    }

    static Variable.Source whole(Variable variable, Object values) {
        return variable.from(ArrayPart.whole(variable.shape()), values);
    }
}
