# Protobuf's lite runtime finds a message's fields by their names.
-keepclassmembers class * extends com.google.protobuf.GeneratedMessageLite { <fields>; }

# An error's reason is looked up by its name.
-keepclassmembers enum meydan.v1.ErrorReason { <fields>; public static **[] values(); }

# R8 would turn these into ints, and the transport's ConnectionSpec would then fail verification.
-keep,allowobfuscation,allowshrinking enum io.grpc.okhttp.internal.*
