pref("extensions.bibscout.connection", "");
pref("extensions.bibscout.automatic", true);
pref("extensions.bibscout.top", 50);
pref("extensions.bibscout.status", "Not connected.");
pref("extensions.bibscout.source", "");
pref("extensions.bibscout.feeds", "");
pref("extensions.bibscout.subcollections", "");
