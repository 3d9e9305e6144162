#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Meydan
{
    /// <summary>A message of the contract.</summary>
    public interface IMessage
    {
        /// <summary>In protobuf's JSON.</summary>
        JObject ToJson();
    }

    /// <summary>The plain values of protobuf's JSON. Nothing here depends on reflection or the device's language.</summary>
    internal static class Json
    {
        /// <summary>JToken.Parse would rewrite a player's id or a label that looks like a date.</summary>
        public static JObject Parse(string text) =>
            JObject.Load(new JsonTextReader(new StringReader(text)) { DateParseHandling = DateParseHandling.None });

        public static string Print(JToken json) => json.ToString(Formatting.None);

        public static uint ReadInteger(JToken json) => (uint)json;

        public static double ReadDouble(JToken json) => (double)json;

        public static bool ReadBoolean(JToken json) => (bool)json;

        public static string ReadString(JToken json) => (string?)json ?? "";

        public static byte[] ReadBytes(JToken json) => Convert.FromBase64String(ReadString(json));

        public static TimeSpan ReadDuration(JToken json)
        {
            var seconds = decimal.Parse(ReadString(json).TrimEnd('s'), CultureInfo.InvariantCulture);
            return TimeSpan.FromTicks((long)(seconds * TimeSpan.TicksPerSecond));
        }

        public static DateTimeOffset ReadTime(JToken json) => DateTimeOffset.Parse(ReadString(json), CultureInfo.InvariantCulture);

        public static List<T> ReadList<T>(JToken json, Func<JToken, T> read) => json.Select(read).ToList();

        public static Dictionary<string, T> ReadMap<T>(JToken json, Func<JToken, T> read) =>
            ((JObject)json).Properties().ToDictionary(entry => entry.Name, entry => read(entry.Value));

        /// <summary>For numbers, booleans and strings, which convert by themselves.</summary>
        public static JToken Write(JToken value) => value;

        public static JToken Write(byte[] bytes) => Convert.ToBase64String(bytes);

        public static JToken Write(TimeSpan duration) =>
            ((decimal)duration.Ticks / TimeSpan.TicksPerSecond).ToString(CultureInfo.InvariantCulture) + "s";

        public static JToken Write(DateTimeOffset time) => time.UtcDateTime.ToString("O", CultureInfo.InvariantCulture);

        public static JToken WriteList<T>(List<T> items, Func<T, JToken> write) => new JArray(items.Select(write));

        public static JToken WriteMap<T>(Dictionary<string, T> items, Func<T, JToken> write) =>
            new JObject(items.Select(item => new JProperty(item.Key, write(item.Value))));
    }
}
