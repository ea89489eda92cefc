package example;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Mode;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.config.PathMatchConfigurer;
import org.springframework.web.reactive.config.WebFluxConfigurer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Serves the controller of the last release's manual, as it was, under {@code /released}. */
@Configuration(proxyBeanMethods = false)
class Released implements WebFluxConfigurer {
    @Override
    public void configurePathMatching(PathMatchConfigurer paths) {
        paths.addPathPrefix("/released", FileController.class::equals);
    }

    @RestController
    @RequestMapping("/files/{name:\\w+}") // no dots or slashes, so a client cannot leave the directory
    record FileController(HintIO io) {
        @GetMapping(produces = "application/octet-stream")
        Flux<ByteBuffer> download(@PathVariable String name) {
            return io.withFileMany(Path.of("files", name), Mode.READ, ParallelFile::stream);
        }

        @PutMapping
        Mono<Long> upload(@PathVariable String name, @RequestBody Flux<ByteBuffer> body) {
            return io.withFile(Path.of("files", name), Mode.WRITE.and(Mode.REPLACE), file -> file.write(body));
        }
    }
}
