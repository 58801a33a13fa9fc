package opencode

var Length = Message.length
