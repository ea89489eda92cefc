package example;

import static org.springframework.web.reactive.function.server.RouterFunctions.route;
import static org.springframework.web.reactive.function.server.ServerResponse.ok;

import io.hintio.HintIO;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.ServerResponse;

/** Serves {@link FileController}, and tells a test what hintio is doing. */
@SpringBootApplication
public class FileServer {
    public static void main(String[] args) {
        String port =
                SpringApplication.run(FileServer.class, args).getEnvironment().getProperty("local.server.port");
        System.out.println("port " + port + " is ready");
    }

    @Bean
    HintIO io() {
        return HintIO.create();
    }

    @Bean
    RouterFunction<ServerResponse> state(HintIO io) {
        return route().GET("/open", request -> ok().bodyValue("" + io.stats().openFiles()))
                .GET("/driver", request -> io.hints("files/any").flatMap(hints -> ok().bodyValue(hints.driver())))
                .build();
    }
}
