package dev.wdproxy.testkit.released;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The released API of the testkit and of {@code Proxy.embed} is still there, with the same signatures. */
class ReleasedApiTest {
    private static final Path API = Path.of("src/test/resources/fd4419a/api.txt");
    private static final int MODIFIERS = Modifier.PUBLIC | Modifier.PROTECTED | Modifier.STATIC | Modifier.ABSTRACT;

    /** The file has each class's name, followed by its members on indented lines. */
    @TestFactory
    Stream<DynamicTest> everyReleasedMemberIsUnchanged() throws Exception {
        return Stream.of(Files.readString(API).split("\n(?=\\S)", -1)).map(section -> {
            List<String> lines = section.lines().map(String::strip).toList();
            return DynamicTest.dynamicTest(
                    lines.get(0),
                    () -> assertThat(signatures(Class.forName(lines.get(0))))
                            .as(lines.get(0))
                            .containsAll(lines.subList(1, lines.size())));
        });
    }

    private static List<String> signatures(Class<?> type) {
        assertThat(type).isPublic();
        return Stream.<Executable[]>of(type.getConstructors(), type.getMethods(), type.getDeclaredMethods())
                .flatMap(Stream::of)
                .map(ReleasedApiTest::signature)
                .toList();
    }

    private static String signature(Executable member) {
        String name = member instanceof Method method
                ? method.getGenericReturnType().getTypeName() + " " + method.getName()
                : "new";
        String thrown = member.getExceptionTypes().length == 0 ? "" : " throws " + names(member.getExceptionTypes());
        String signature = Modifier.toString(member.getModifiers() & MODIFIERS) + " " + name + "("
                + names(member.getGenericParameterTypes()) + ")" + thrown;
        return (member.isVarArgs() ? signature.replace("[])", "...)") : signature).replace("java.lang.", "");
    }

    private static String names(Type[] types) {
        return Stream.of(types).map(Type::getTypeName).collect(Collectors.joining(", "));
    }
}
