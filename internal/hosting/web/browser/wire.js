// A line between the browser and a site, on loopback, that can hold all traffic without closing a socket.
import { once } from "node:events";
import { connect, createServer } from "node:net";

export class Wire {
  url = "";
  #sockets = new Set();
  #held = false;

  /** Puts a wire in front of a site until the test ends. Pages that are opened later go through it. */
  static async to(t, site) {
    const wire = new Wire(), { hostname, port } = new URL(site.url);
    const server = createServer((near) => wire.#join(near, connect(Number(port), hostname)));
    await once(server.listen(0, "127.0.0.1"), "listening");
    t.after(() => {
      server.close();
      for (const socket of wire.#sockets) socket.destroy();
    });
    site.front = `http://127.0.0.1:${server.address().port}`;
    return wire;
  }

  #join(near, far) {
    for (const [from, to] of [[near, far], [far, near]]) {
      this.#sockets.add(from);
      from.on("data", (data) => to.write(data));
      from.on("error", () => {}); // "close" follows
      from.on("close", () => {
        this.#sockets.delete(from);
        to.end();
      });
      if (this.#held) from.pause();
    }
  }

  hold() {
    this.#held = true;
    for (const socket of this.#sockets) socket.pause();
  }

  /** Delivers what was held. */
  release() {
    this.#held = false;
    for (const socket of this.#sockets) socket.resume();
  }

  /** Closes every connection, and holds the new ones. */
  cut() {
    this.hold();
    for (const socket of this.#sockets) socket.destroy();
  }
}
