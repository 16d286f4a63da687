/** Makes an RSA key in PKCS #8's form. It gives null where there is no Web Crypto, as on a page without HTTPS. */
export async function newRSAKey(bits: number): Promise<Uint8Array | null> {
  const publicExponent = new Uint8Array([1, 0, 1]);
  const algorithm = { name: "RSASSA-PKCS1-v1_5", modulusLength: bits, publicExponent, hash: "SHA-256" };
  try {
    const { privateKey } = await crypto.subtle.generateKey(algorithm, true, ["sign"]);
    return new Uint8Array(await crypto.subtle.exportKey("pkcs8", privateKey));
  } catch {
    return null;
  }
}
