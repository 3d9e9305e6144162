# Only the app's own entry point. The library's jar must bring every other rule.
-keep class MainKt { public static void main(java.lang.String[]); }
