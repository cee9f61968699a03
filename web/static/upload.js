// Offers to add the location. The form works without this, which is ES5 for the sake of old phones.
(function () {
  "use strict";

  var ROUGHEST_METRES = 200; // a guess from a phone mast could get an honest photo refused
  var form = document.forms[0];
  var photo = form.elements.photo;
  var locate = document.getElementById("locate");
  var status = document.getElementById("status");

  function say(state) {
    status.textContent = status.getAttribute("data-" + state);
  }

  function onLocation(position) {
    var at = position.coords && position.coords.accuracy <= ROUGHEST_METRES ? position.coords : null;
    form.elements.lat.value = at ? at.latitude : "";
    form.elements.lon.value = at ? at.longitude : "";
    say(at ? "located" : "not_located");
  }

  locate.hidden = !navigator.geolocation;
  locate.onclick = function () {
    say("locating");
    navigator.geolocation.getCurrentPosition(onLocation, onLocation, { enableHighAccuracy: true, timeout: 20000 });
  };

  // Said before the upload, which would cost minutes and money.
  photo.onchange = function () {
    var isTooLarge = photo.files[0] && photo.files[0].size > Number(photo.getAttribute("data-largest"));
    photo.setCustomValidity(isTooLarge ? photo.getAttribute("data-too-large") : "");
  };

  form.onsubmit = function () {
    say("sending");
  };
})();
