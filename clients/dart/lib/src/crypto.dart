// Dart's own libraries have no hash. This is SHA-256 of FIPS 180-4 and HMAC of RFC 2104, for public data only.

import 'dart:math';
import 'dart:typed_data';

const _blockBytes = 64;

final _primes = [
  for (var number = 2; number <= 311; number++)
    if (_isPrime(number)) number,
];
final _firstHash = [for (final prime in _primes.take(8)) _fractionBits(sqrt(prime))];
final _roundConstants = [for (final prime in _primes) _fractionBits(pow(prime, 1 / 3))];

bool _isPrime(int number) => Iterable<int>.generate(number).skip(2).every((divisor) => number % divisor != 0);

int _fractionBits(num root) => (root % 1 * (1 << 32)).floor();

/// Bits above the 32nd are left in, and fall away when a word is stored.
int _rotate(int word, int bits) => word >> bits | word << (32 - bits);

List<int> randomBytes(int count) {
  final random = Random.secure();
  return List.generate(count, (_) => random.nextInt(256));
}

List<int> bigEndian64(int number) => (ByteData(8)..setUint64(0, number)).buffer.asUint8List();

List<int> sha256(List<int> message) {
  final padding = List.filled((_blockBytes - 9 - message.length) % _blockBytes, 0);
  final blocks = ByteData.sublistView(
    Uint8List.fromList([...message, 0x80, ...padding, ...bigEndian64(message.length * 8)]),
  );
  final hash = Uint32List.fromList(_firstHash);
  for (var start = 0; start < blocks.lengthInBytes; start += _blockBytes) {
    _compress(hash, ByteData.sublistView(blocks, start, start + _blockBytes));
  }
  return [for (final word in hash) ...bigEndian64(word).skip(4)];
}

void _compress(Uint32List hash, ByteData block) {
  final words = Uint32List(64)..setAll(0, [for (var at = 0; at < _blockBytes; at += 4) block.getUint32(at)]);
  for (var round = 16; round < 64; round++) {
    final (far, near) = (words[round - 15], words[round - 2]);
    final mixedFar = _rotate(far, 7) ^ _rotate(far, 18) ^ far >> 3;
    final mixedNear = _rotate(near, 17) ^ _rotate(near, 19) ^ near >> 10;
    words[round] = words[round - 16] + mixedFar + words[round - 7] + mixedNear;
  }
  final state = Uint32List.fromList(hash);
  for (var round = 0; round < 64; round++) {
    final [a, b, c, d, e, f, g, h] = state;
    final (choice, majority) = (e & f ^ ~e & g, a & b ^ a & c ^ b & c);
    final first =
        h + (_rotate(e, 6) ^ _rotate(e, 11) ^ _rotate(e, 25)) + choice + _roundConstants[round] + words[round];
    final second = (_rotate(a, 2) ^ _rotate(a, 13) ^ _rotate(a, 22)) + majority;
    state.setAll(0, [first + second, a, b, c, d + first, e, f, g]);
  }
  for (var word = 0; word < 8; word++) {
    hash[word] += state[word];
  }
}

List<int> hmacSha256(List<int> key, List<int> message) {
  final block = Uint8List(_blockBytes)..setAll(0, key.length > _blockBytes ? sha256(key) : key);
  final inner = sha256([...block.map((byte) => byte ^ 0x36), ...message]);
  return sha256([...block.map((byte) => byte ^ 0x5c), ...inner]);
}
