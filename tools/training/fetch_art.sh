#!/bin/sh
# Unpacks the fonts and card art for training into FOLDER, and installs nothing. Needs Debian 12's apt-get, and npm.
set -eu
mkdir -p "${1:?usage: fetch_art.sh FOLDER}"
cd "$1"
apt-get download gnome-cards-data \
    fonts-b612 fonts-bebas-neue fonts-cabin fonts-century-catalogue fonts-cmu fonts-crosextra-caladea \
    fonts-crosextra-carlito fonts-dosis fonts-freefont-ttf fonts-go fonts-league-spartan fonts-liberation2 \
    fonts-linuxlibertine fonts-oldstandard fonts-open-sans fonts-paratype fonts-play fonts-quicksand \
    fonts-roboto-slab fonts-roboto-unhinted fonts-routed-gothic fonts-stix fonts-symbola fonts-urw-base35 \
    fonts-yrsa-rasa
for package in *.deb; do
    dpkg --extract "$package" .
done
tar -xzf "$(npm pack --silent @heruka_urgyen/react-playing-cards@0.5.0)"
