// Keys and JWTs for access_test.cpp, from a signer that shares no code with the server. It reads a list of
// {alg, key, header, claims} and writes {files, tokens}.
import { constants, createHmac, generateKeyPairSync, sign } from "node:crypto";
import { readFileSync } from "node:fs";

/** @typedef {{alg: string, key?: string, header?: object, claims: object}} Order */

const rsa = generateKeyPairSync("rsa", { modulusLength: 2048 });
const curve = generateKeyPairSync("ec", { namedCurve: "P-256" });
const edwards = generateKeyPairSync("ed25519");
const stranger = generateKeyPairSync("ec", { namedCurve: "P-256" });

/** @param {import("node:crypto").KeyPairKeyObjectResult} pair */
const pem = (pair) => pair.publicKey.export({ type: "spki", format: "pem" }).toString();
/** @param {import("node:crypto").KeyPairKeyObjectResult} pair @param {string} kid */
const jwk = (pair, kid) => ({ ...pair.publicKey.export({ format: "jwk" }), kid });
/** @param {object} json */
const encoded = (json) => Buffer.from(JSON.stringify(json)).toString("base64url");

/** @type {Record<string, string>} */
const files = {
  secret: "a secret of thirty-two bytes, or rather more",
  pem: pem(rsa) + pem(curve),
  jwks: JSON.stringify({
    keys: [jwk(generateKeyPairSync("x25519"), "other"), jwk(edwards, "e"), jwk(rsa, "r"), jwk(curve, "c")],
  }),
  stranger: pem(stranger),
  weak: pem(generateKeyPairSync("rsa", { modulusLength: 1024 })),
  private: curve.privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
};

/** @param {Order} order @param {Buffer} message */
function signature({ alg, key }, message) {
  if (alg === "HS256")
    return createHmac("sha256", files[key ?? "secret"] ?? "")
      .update(message)
      .digest();
  if (alg === "RS256") return sign("sha256", message, rsa.privateKey);
  if (alg === "PS256")
    return sign("sha256", message, { key: rsa.privateKey, padding: constants.RSA_PKCS1_PSS_PADDING, saltLength: 32 });
  if (alg === "EdDSA") return sign(null, message, edwards.privateKey);
  if (alg !== "ES256") return Buffer.alloc(0);
  return sign("sha256", message, {
    key: (key === "stranger" ? stranger : curve).privateKey,
    dsaEncoding: "ieee-p1363",
  });
}

/** @param {Order} order */
function token(order) {
  const message = `${encoded({ alg: order.alg, ...order.header })}.${encoded(order.claims)}`;
  return `${message}.${signature(order, Buffer.from(message)).toString("base64url")}`;
}

/** @type {Order[]} */
const orders = JSON.parse(readFileSync(0, "utf8"));
process.stdout.write(JSON.stringify({ files, tokens: orders.map(token) }));
