"""The web app and the JSON API. `socialrl.web.app.create_app` puts them together."""
