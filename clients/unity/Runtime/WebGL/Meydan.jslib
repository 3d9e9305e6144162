// The browser's network for DefaultPlatform.cs. Unity's tools take only ES5 here.
//
// A channel is a WebSocket or a POST. It queues what happens: {} for an opening, {text} for a message,
// {status, text} for a response, and {closeCode, text} for an end or a failure.
var MeydanLibrary = {
  $meydan: {
    channels: {},
    lastNumber: 0,
    add: function (channel) {
      meydan.channels[++meydan.lastNumber] = channel;
      return meydan.lastNumber;
    },
  },

  MeydanConnect: function (url, token) {
    var queue = [];
    var bearer = UTF8ToString(token);
    var socket;
    try {
      // A page cannot set a WebSocket's headers.
      socket = new WebSocket(UTF8ToString(url), bearer ? ["meydan.json", "bearer." + bearer] : ["meydan.json"]);
    } catch (_) {
      // The browser's own error would quote the token.
      return meydan.add({ queue: [{ closeCode: 1006, text: "" }], close: function () {} });
    }
    socket.onopen = function () { queue.push({}); };
    socket.onmessage = function (message) { queue.push({ text: message.data }); };
    socket.onclose = function (close) { queue.push({ closeCode: close.code, text: close.reason }); };
    return meydan.add({ queue: queue, socket: socket, close: function () { socket.close(1000); } });
  },

  MeydanPost: function (url, token, json) {
    var queue = [];
    var bearer = UTF8ToString(token);
    var headers = { "content-type": "application/json" };
    var cancelling = new AbortController();
    if (bearer) headers.authorization = "Bearer " + bearer;
    fetch(UTF8ToString(url), { method: "POST", headers: headers, body: UTF8ToString(json), redirect: "error", signal: cancelling.signal })
      .then(function (response) {
        return response.text().then(function (text) { queue.push({ status: response.status, text: text }); });
      })
      .catch(function () { queue.push({ closeCode: 1006, text: "" }); });
    return meydan.add({ queue: queue, close: function () { cancelling.abort(); } });
  },

  MeydanSend: function (number, text) {
    var channel = meydan.channels[number];
    if (channel && channel.socket.readyState === WebSocket.OPEN) channel.socket.send(UTF8ToString(text));
  },

  // IL2CPP frees the string.
  MeydanTake: function (number) {
    var channel = meydan.channels[number];
    if (!channel || channel.queue.length === 0) return 0;
    var json = JSON.stringify(channel.queue.shift());
    var size = lengthBytesUTF8(json) + 1;
    var pointer = _malloc(size);
    stringToUTF8(json, pointer, size);
    return pointer;
  },

  MeydanClose: function (number) {
    meydan.channels[number].close();
    delete meydan.channels[number];
  },
};

autoAddDeps(MeydanLibrary, "$meydan");
mergeInto(LibraryManager.library, MeydanLibrary);
