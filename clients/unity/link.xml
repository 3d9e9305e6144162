<!-- Copy this into Assets, since Unity does not read it from a package. The library itself uses no reflection.
     These parts of .NET, which it calls, find their own classes by name. -->
<linker>
  <assembly fullname="mscorlib">
    <namespace fullname="System.Security.Cryptography" preserve="all" />
  </assembly>
  <assembly fullname="System">
    <namespace fullname="System.Net.Configuration" preserve="all" />
  </assembly>
  <assembly fullname="System.Configuration" preserve="all" ignoreIfMissing="1" />
</linker>
