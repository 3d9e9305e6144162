/** Refuses a wrong address at once, where trying it would go on for ever. */
export function checkUrl(url: string): void {
  if (!/^https?:\/\/[^\s/]/.test(url)) throw new TypeError("the server's URL must begin with https:// or http://");
  new URL(url);
}
