// The server writes every page. These modules only make them quicker to use.
import "./controls.js";
import "./jobs.js";
import "./keys.js";
import "./uploads.js";
