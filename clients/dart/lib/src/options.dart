import 'dart:io';

import 'exceptions.dart';

/// What `MeydanClient` was given.
typedef Options =
    ({
      Uri url,
      Future<String> Function()? token,
      Duration callTimeout,
      Duration patience,
      Duration silence,
      void Function(MeydanException)? onRetry,
      HttpClient Function() httpClient,
    });
