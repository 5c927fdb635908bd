// Preloaded into the reference server, which would otherwise listen on every
// interface. It gets a free port on loopback instead.
const { Server } = require("node:net");

const listen = Server.prototype.listen;
Server.prototype.listen = function () {
  return listen.call(this, 0, "127.0.0.1", () => console.log(`127.0.0.1:${this.address().port}`));
};
