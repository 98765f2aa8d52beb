package io.phaseloop.weaver.random;

import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One piece of a program in both languages. In a template, {@code #n} stands for part n. */
record Text(String java, String js) {
    static final Text NONE = new Text("", "");

    private static final Pattern PART = Pattern.compile("#(\\d)");

    static Text same(String template, Object... parts) {
        return each(template, template, parts);
    }

    static Text each(String java, String js, Object... parts) {
        return new Text(fill(java, parts, Text::java), fill(js, parts, Text::js));
    }

    Text then(Text next) {
        return new Text(java + next.java, js + next.js);
    }

    private static String fill(String template, Object[] parts, Function<Text, String> language) {
        return PART.matcher(template).replaceAll(match -> {
            Object part = parts[Integer.parseInt(match.group(1))];
            return Matcher.quoteReplacement(part instanceof Text text ? language.apply(text) : part.toString());
        });
    }
}
