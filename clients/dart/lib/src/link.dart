import 'dart:async';
import 'dart:convert';
import 'dart:io';

import 'exceptions.dart';
import 'failures.dart';
import 'json.dart';
import 'options.dart';
import 'scope.dart';

/// A stream's first message, and the way to each further one.
typedef Opened<T> = ({T first, Future<T> Function() next});

/// One try's way to the service. It has connections of its own, since a phone's idle ones die unseen, and
/// they close with its scope. A method is named like `GameService/GetState`.
class Link {
  Link(this._options, this._token, this.scope);

  final Options _options;
  final String? _token;
  final Scope scope;

  /// A link whose connections can be closed sooner.
  Link branch() => Link(_options, _token, Scope([scope]));

  /// [request] is a message, or its JSON.
  Future<T> call<T>(String method, Object? request, Read<T> read) => _orUnreachable(() async {
    final post = await _dial().postUrl(_urlOf(method));
    _headers.forEach(post.headers.set);
    final body = utf8.encode(jsonEncode(request));
    post
      ..followRedirects = false
      ..headers.contentType = ContentType.json
      ..contentLength = body.length
      ..add(body);
    final response = await post.close();
    final text = await const Utf8Codec(allowMalformed: true).decodeStream(response);
    return response.statusCode == HttpStatus.ok
        ? read(jsonDecode(text))
        : throw failureOfCall(response.statusCode, text);
  });

  Future<MessageSocket<T>> connect<T>(String method, Read<T> read) => _orUnreachable(() async {
    final url = _urlOf(method).replace(scheme: _options.url.scheme.replaceFirst('http', 'ws'));
    final socket = await WebSocket.connect(
      '$url',
      protocols: ['meydan.json'],
      headers: _headers,
      customClient: _dial(),
    );
    return MessageSocket._(socket, read, scope);
  });

  /// For an RPC that takes one request.
  Future<Opened<T>> stream<T>(String method, ProtoMessage request, Read<T> read) async {
    final socket = await connect(method, read);
    socket.send(request);
    return (first: await socket.next(), next: socket.next);
  }

  Map<String, String> get _headers => {if (_token != null) HttpHeaders.authorizationHeader: 'Bearer $_token'};

  Uri _urlOf(String method) => Uri.parse('${'${_options.url}'.replaceFirst(RegExp(r'/$'), '')}/meydan.v1.$method');

  HttpClient _dial() {
    if (scope.hasEnded) throw ClosedException();
    final client = _options.httpClient();
    scope.onEnd(() => client.close(force: true));
    return client;
  }
}

class MessageSocket<T> {
  MessageSocket._(this._socket, this._read, this._scope) : _messages = StreamIterator(_socket) {
    _scope.onEnd(() {
      _socket.close(WebSocketStatus.normalClosure).ignore();
      _messages.cancel().ignore();
    });
  }

  final WebSocket _socket;
  final Read<T> _read;
  final Scope _scope;
  final StreamIterator<Object?> _messages;

  /// A failure shows in [next].
  void send(ProtoMessage request) {
    if (!_scope.hasEnded && _socket.readyState == WebSocket.open) _socket.add(jsonEncode(request));
  }

  /// Each reader leaves once it has all that it wants, so any close is a failure.
  Future<T> next() => _orUnreachable(() async {
    if (await _messages.moveNext()) return _read(jsonDecode(readString(_messages.current)));
    throw failureOfClose(_socket.closeCode ?? WebSocketStatus.abnormalClosure, _socket.closeReason ?? '');
  });
}

/// What cannot be read comes from something on the way, such as a hotel's login page.
Future<T> _orUnreachable<T>(Future<T> Function() work) => work().onError<Exception>(
  (cause, _) => throw UnreachableException('the connection failed', cause),
  test: (cause) => cause is! MeydanException,
);
