import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { type AddressInfo, connect as dial } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { isOptional, type Snapshot } from "@gatewatch/snapshot";
import {
  type ControlPlane,
  freePort,
  hasControlPlane,
  makeCertificate,
  startControlPlane,
  until,
} from "@gatewatch/testkit";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { type Fault, refuse, startFaultProxy } from "../../test/fault-proxy.ts";
import { folderWith } from "../../test/folder.ts";
import { application, gapsIn, ids, object, open, webhook } from "../../test/objects.ts";
import { LISTED_KINDS } from "../scan/rules.ts";

/** Long enough that a busy machine's real answers are not taken for silence. */
const SHORT = { timeoutSeconds: 3 };

const contents = ({ namespaces, services, pods, workloads, webhookConfigurations, roles }: Snapshot) =>
  [namespaces, services, pods, workloads, webhookConfigurations, roles].map(ids);
const onServices =
  (fault: Fault): Fault =>
  (url, ...rest) =>
    url.pathname.endsWith("/services") && fault(url, ...rest);
const afterVersion =
  (fault: Fault): Fault =>
  (url, ...rest) =>
    url.pathname !== "/version" && fault(url, ...rest);
const times =
  (count: number, fault: Fault): Fault =>
  (...request) =>
    count-- > 0 && fault(...request);
const cutShort: Fault = (_, reply) => {
  reply.writeHead(200).write('{"kind":"ServiceList","items":[', () => reply.destroy());
  return true;
};

describe.skipIf(!hasControlPlane())("a scan of a real API server", () => {
  let cluster: ControlPlane;
  let client: Awaited<ReturnType<typeof makeCertificate>>;
  let flags: string[];
  let expected: string[][];

  beforeAll(async () => {
    client = await makeCertificate(["system:kube-controller-manager"]);
    cluster = await startControlPlane("1.32");
    flags = [`--client-ca-file=${join(cluster.dir, "client.crt")}`];
    writeFileSync(join(cluster.dir, "client.crt"), client.cert);
    await cluster.apply(
      ...application("backend"),
      webhook("guard", { service: { namespace: "backend", name: "api" } }),
    );
  });
  afterAll(() => cluster?.stop());

  async function scanThrough(fault: Fault, options = {}) {
    const proxy = await startFaultProxy(cluster, (url, reply, incoming) => {
      // Megabytes that these tests have no use for.
      return url.pathname === "/metrics" ? refuse(reply, 403) : fault(url, reply, incoming);
    });
    return open(await proxy.kubeconfig(), options).scan();
  }
  function expectRight(snapshot: Snapshot) {
    expect(gapsIn(snapshot)).toEqual([]);
    expect(contents(snapshot)).toEqual(expected);
  }

  test("is complete without /metrics", async () => {
    const snapshot = await scanThrough(() => false);
    expected = contents(snapshot);
    expect(gapsIn(snapshot)).toEqual([]);
  });

  describe("is right after", () => {
    test.each<[string, Fault]>([
      ["a 401 that passes", onServices(times(1, (_, reply) => refuse(reply, 401)))],
      ["a few 5xx", afterVersion(times(5, (_, reply) => refuse(reply, 503)))],
      ["a cut reply", onServices(times(2, cutShort))],
      ["pages of two", (url) => url.searchParams.has("limit") && url.searchParams.set("limit", "2")],
      [
        "an expired continue token",
        (url, reply) => {
          if (url.searchParams.has("limit")) url.searchParams.set("limit", "2");
          return url.searchParams.has("continue") && refuse(reply, 410);
        },
      ],
    ])("%s", async (_, fault) => {
      const snapshot = await scanThrough(fault);
      expect([gapsIn(snapshot), contents(snapshot)]).toEqual([[], expected]);
    });

    test("a page that is cut once it has named the next, with no object twice", async () => {
      const lost = '{"kind":"NamespaceList","metadata":{"continue":"lost"},"items":[';
      const cut = times(1, (_, reply) => reply.write(lost, () => setTimeout(() => reply.destroy(), 50)) || true);
      const tokens: unknown[] = [];
      expectRight(
        await scanThrough((url, ...rest) => {
          if (url.pathname !== "/api/v1/namespaces") return false;
          url.searchParams.set("limit", "2");
          tokens.push(url.searchParams.get("continue"));
          return cut(url, ...rest);
        }),
      );
      expect(tokens.slice(0, 2)).toEqual([null, "lost"]);
    });

    test("a 429, having waited as long as Retry-After asks", async () => {
      const at: number[] = [];
      expectRight(
        await scanThrough(
          onServices((_, reply) => at.push(Date.now()) === 1 && refuse(reply, 429, { "retry-after": "1" })),
        ),
      );
      expect(Number(at[1]) - Number(at[0])).toBeGreaterThanOrEqual(990);
    });
  });

  describe("is incomplete, and names the cause, after", () => {
    test("a 403 on each resource in turn", async () => {
      const served = LISTED_KINDS.filter(
        (held) => !held.kind.startsWith("MutatingAdmissionPolicy") && !isOptional(held),
      );
      for (const resource of [...served.map((held) => held.resource), "configmaps"]) {
        const snapshot = await scanThrough(
          ({ pathname }, reply) =>
            pathname.replace("/namespaces/", "/").split("/").includes(resource) && refuse(reply, 403),
        );
        expect(gapsIn(snapshot)).toMatchObject([{ resource, status: "forbidden", rule: { resources: [resource] } }]);
      }
    });

    test.each<[string, Fault, RegExp]>([
      ["401", (_, reply) => refuse(reply, 401), /rejected the credentials/],
      ["404", (_, reply) => refuse(reply, 404), /404 Not Found/],
      ["429", (_, reply) => refuse(reply, 429), /429 Too Many Requests/],
      ["429 for an hour", (_, reply) => refuse(reply, 429, { "retry-after": "3600" }), /429 Too Many Requests/],
      ["500", (_, reply) => refuse(reply, 500), /500 Internal Server Error: injected/],
      ["a cut reply", cutShort, /cut before the reply was complete/],
      ["a sign-in page", (_, reply) => !!reply.end("<html>"), /not complete JSON/],
      ["a reply that is no list", (_, reply) => !!reply.end("{}"), /not a list/],
      ["pages without end", (_, reply) => !!reply.end('{"metadata":{"continue":"a"},"items":[]}'), /same page/],
      ["a reply that stalls", (_, reply) => reply.write("{") || true, /sent nothing for 3 s/],
    ])("%s", async (_, fault, cause) => {
      const gaps = gapsIn(await scanThrough(onServices(fault), SHORT));
      expect(gaps).toContainEqual({ resource: "services", status: "failed", detail: expect.stringMatching(cause) });
    });

    test("silence on every read, without waiting for each in turn", async () => {
      let reads = 0;
      const snapshot = await scanThrough(
        afterVersion(() => ++reads > 0),
        SHORT,
      );
      expect(gapsIn(snapshot).length).toBeGreaterThan(20);
      expect(reads).toBeLessThan(12);
    });

    test("a failed discovery, and still reads the policies", async () => {
      const snapshot = await scanThrough(({ pathname }, reply) => pathname === "/apis" && refuse(reply, 403));
      expect(gapsIn(snapshot)).toMatchObject([{ resource: "/apis", status: "forbidden" }]);
      expect(snapshot.coverage).toContainEqual({ resource: "validatingadmissionpolicies", status: "read" });
    });
  });

  describe("fails, and names the cause, with", () => {
    const scanWith = async (change: { user?: object; cluster?: object }, options = {}) =>
      open(await cluster.writeKubeconfig("changed", change), options).scan();
    const script = (source: string) => ({ exec: { command: process.execPath, args: ["-e", source] } });

    test.each<[object, string, RegExp]>([
      [{ token: "hunter2" }, "unauthorized", /401 Unauthorized/],
      [{ tokenFile: "absent" }, "credentials", /no such file/],
      [
        { exec: { command: "gatewatch-absent-plugin", installHint: "Install it." } },
        "credentials",
        /"gatewatch-absent-plugin" was not found. Install it./,
      ],
      [script("console.error('log in first'); process.exit(1)"), "credentials", /failed \(1\): log in first/],
      [script("console.log('hunter2')"), "credentials", /did not print an ExecCredential/],
    ])("the user %j", async (user, code, cause) => {
      const error = await scanWith({ user }).catch((error) => error);
      expect(error).toMatchObject({ code, message: expect.stringMatching(cause) });
      expect(error.message).not.toContain("hunter2");
    });

    test("an exec plugin that hangs", async () => {
      await expect(scanWith({ user: script("setInterval(() => {}, 1000)") }, { timeoutSeconds: 0.2 })).rejects.toThrow(
        /exec plugin .* timed out/,
      );
    });

    test("a wrong CA", async () => {
      await expect(scanWith({ cluster: { "certificate-authority-data": client.caBundle } })).rejects.toThrow(
        /unknown authority/,
      );
    });

    test("a server that is down", async () => {
      const server = `https://127.0.0.1:${await freePort()}`;
      await expect(scanWith({ cluster: { server } }, SHORT)).rejects.toThrow(
        `Cannot reach ${server}: the connection was refused`,
      );
    });

    test("a cancelled scan", async () => {
      const cancel = new AbortController();
      const proxy = await startFaultProxy(
        cluster,
        onServices(() => (cancel.abort(), true)),
      );
      await expect(open(await proxy.kubeconfig()).scan({ signal: cancel.signal })).rejects.toMatchObject({
        name: "AbortError",
      });
    });
  });

  test("runs an exec plugin once for many requests and scans, and again when its token is refused", async () => {
    const folder = folderWith({ token: cluster.token, runs: "" });
    const source = `const fs = require("fs"); process.chdir(process.env.FOLDER);
      fs.appendFileSync("runs", process.env.KUBERNETES_EXEC_INFO + "\\n");
      console.log(JSON.stringify({ status: { token: fs.readFileSync("token", "utf8") } }));`;
    const apiVersion = "client.authentication.k8s.io/v1";
    const exec = {
      apiVersion,
      command: process.execPath,
      args: ["-e", source],
      env: [{ name: "FOLDER", value: folder }],
      provideClusterInfo: true,
    };
    const runs = () =>
      readFileSync(join(folder, "runs"), "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
    let expired = false;
    const proxy = await startFaultProxy(
      cluster,
      afterVersion((_, reply) => expired && runs().length === 1 && refuse(reply, 401)),
    );
    const connection = open(await proxy.kubeconfig({ exec }));

    (await Promise.all([connection.scan(), connection.scan()])).forEach(expectRight);
    expect(runs()).toMatchObject([
      { apiVersion, kind: "ExecCredential", spec: { interactive: false, cluster: { server: connection.server } } },
    ]);
    expired = true;
    expectRight(await connection.scan());
    expect(runs()).toHaveLength(2);
  });

  test("goes through proxy-url and HTTPS_PROXY, compressed", async () => {
    const tunnels: string[] = [];
    const proxy = createServer().on("connect", ({ url = "" }, socket) => {
      tunnels.push(url);
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      pipeline(socket, dial(cluster.port, "127.0.0.1"), socket, () => {});
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void (proxy.close(), vi.unstubAllEnvs()));
    const address = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;

    expectRight(await open(await cluster.writeKubeconfig("proxied", { cluster: { "proxy-url": address } })).scan());
    vi.stubEnv("HTTPS_PROXY", address).stubEnv("NO_PROXY", "").stubEnv("no_proxy", "");
    const named = { server: "https://api.localhost:6443", "tls-server-name": "localhost" };
    expectRight(await open(await cluster.writeKubeconfig("named", { cluster: named })).scan());
    expect(new Set(tunnels)).toEqual(new Set([`127.0.0.1:${cluster.port}`, "api.localhost:6443"]));
    expect(tunnels.length).toBeLessThanOrEqual(12);
  });

  test("reports a broken aggregated API, and reads the rest", async () => {
    const spec = {
      group: "broken.example.com",
      version: "v1",
      groupPriorityMinimum: 1,
      versionPriority: 1,
      insecureSkipTLSVerify: true,
      service: { namespace: "backend", name: "absent" },
    };
    await cluster.apply(object("apiregistration.k8s.io/v1", "APIService", "v1.broken.example.com", { spec }));
    const snapshot = await until("discovery to notice", async () => {
      const scanned = await scanThrough(() => false);
      return scanned.coverage.some(({ resource }) => resource === "/apis/broken.example.com/v1") ? scanned : undefined;
    });
    expectRight(snapshot);
    expect(snapshot.apiServices.find((service) => service.spec.service)?.status?.conditions).toMatchObject([
      { type: "Available", status: "False" },
    ]);
  });

  test("is incomplete if the server stops half-way", async () => {
    const snapshot = await scanThrough(onServices(times(1, () => (void cluster.stopApiServer(), true))), SHORT);
    expect(gapsIn(snapshot).map(({ resource }) => resource)).toContain("services");
  });

  test("starts again if the server comes back half-way as a new version", async () => {
    await cluster.upgrade("1.33", { flags });
    const oldServer = times(1, (_, reply) => !!reply.end('{"gitVersion":"v1.32.3"}'));
    const restart = onServices(times(1, cutShort));
    const snapshot = await scanThrough((...request) => oldServer(...request) || restart(...request));
    expect([snapshot.serverVersion, gapsIn(snapshot)]).toEqual(["v1.33.4", []]);
  });

  test("signs in with a client certificate", async () => {
    const user = { "client-certificate": "client.crt", "client-key-data": Buffer.from(client.key).toString("base64") };
    expect(ids((await open(await cluster.writeKubeconfig("certified", { user })).scan()).pods)).toEqual([
      "backend/api",
    ]);
  });
});
